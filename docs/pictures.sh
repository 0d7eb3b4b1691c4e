#!/usr/bin/env bash
# Takes the README's pictures again. FOOTWORK names a binary to use in place of a new build.
set -euo pipefail
cd "$(dirname "$0")/.."
picture() {
  ${FOOTWORK:-cargo run --release --locked --quiet --} screenshot "${@:2}" -o "docs/$1.png"
}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
python3 docs/example_game.py >"$folder/playtest.jsonl"
picture finding "$folder/playtest.jsonl" --set montage.dash.window.0.speed=1200
picture ghost recordings/bad-glide.mcap --size 1280x720 --set style.default.max_approach_speed=1200
picture online recordings/laggy-duel.mcap --size 1280x720 --light
