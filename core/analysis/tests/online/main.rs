//! Findings, what-ifs and Why among several machines.

mod findings;
mod scenes;
mod traced;
mod what_if;
