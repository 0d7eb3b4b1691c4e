//! Whether a new build is worse than an old one.
