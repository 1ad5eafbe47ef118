//! Cleaning, the fence and the detectors.

mod cleaning;
mod detectors;
