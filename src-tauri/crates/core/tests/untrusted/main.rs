//! Cleaning, the fence and the detectors.

mod blind;
mod cleaning;
mod detectors;
