//! Findings, what-ifs and Why among several machines.

mod findings;
mod scenes;
mod what_if;
