//! Policy held against the history: backtests, grants, suggestions and figures. It only reads.

mod backtest;
mod cases;
mod grants;
mod overview;
mod suggestions;
