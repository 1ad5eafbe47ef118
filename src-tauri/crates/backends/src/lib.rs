//! The business system's side of the backend protocol.
