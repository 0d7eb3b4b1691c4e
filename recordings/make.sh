#!/usr/bin/env bash
# Records every sample scenario again, beside it.
set -euo pipefail
cd "$(dirname "$0")"
for scenario in *.toml; do
  cargo run --release --locked --quiet -- run "$scenario" -o "${scenario%.toml}.mcap"
done
