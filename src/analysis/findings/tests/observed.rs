//! Findings on a game whose ticks were recorded.
