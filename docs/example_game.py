"""A tiny game that plays itself and prints its trace, for trying Footwork.

A hero hunts four goblins in a yard. Its dash is too slow for the range at which
it starts, so long dashes miss. Lengths are in metres, and the axes are Unity's.

    python3 docs/example_game.py > playtest.jsonl
"""

import argparse
import json
import math
import random
from dataclasses import dataclass

STEP = 1 / 60
YARD = 13.0  # From the middle to each wall.
WIND_UP, DASH, SWING, RECOVERY = 0.1, 0.3, 0.45, 0.8  # Seconds.
STOP, REACH = 1.0, 1.5  # Between the middles of the two bodies.


@dataclass
class Body:
    name: str
    place: complex
    yaw: float = 0.0
    speed: float = 0.0
    state: str = "idle"

    def run(self, goal: complex, top_speed: float) -> None:
        way = goal - self.place
        turn = (math.degrees(math.atan2(way.real, way.imag)) - self.yaw + 180) % 360
        self.yaw += max(-6.0, min(6.0, turn - 180))
        self.speed = min(top_speed, self.speed + 12 * STEP)
        self.place += self.ahead() * self.speed * STEP
        self.state = "run"

    def ahead(self) -> complex:
        yaw = math.radians(self.yaw)
        return complex(math.sin(yaw), math.cos(yaw))

    def sample(self) -> dict[str, object]:
        position = [round(self.place.real, 4), 0, round(self.place.imag, 4)]
        yaw = round(self.yaw % 360, 2)
        return {
            "name": self.name,
            "position": position,
            "yaw": yaw,
            "state": self.state,
        }


def send(kind: str, **fields: object) -> None:
    print(json.dumps({"type": kind, **fields}))


def play(seconds: float, dash_speed: float, dice: random.Random) -> None:
    hero = Body("hero", 0j)
    corners = [1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j]
    goblins = [Body(f"goblin_{n + 1}", 7 * at) for n, at in enumerate(corners)]
    goals = [goblin.place for goblin in goblins]
    send("header", version=1, engine="unity", reports_hits=True)
    for body in [hero, *goblins]:
        team = int(body is not hero)
        send("actor", name=body.name, radius=0.3, half_height=0.9, team=team)
    prey, start_range, began = goblins[0], 4.7, None
    for tick in range(round(seconds / STEP)):
        time = round(tick * STEP, 5)
        way = prey.place - hero.place
        event = {"time": time, "actor": "hero", "move": "dash", "target": prey.name}
        if began is None:
            hero.run(prey.place, 4.5)
            way = prey.place - hero.place
            if abs(way) < start_range and abs(way / abs(way) - hero.ahead()) < 0.05:
                began, hero.state, hero.speed = tick, "dash", 0.0
                send("event", event="attack", **event)
        elif tick - began == round(RECOVERY / STEP):
            send("event", event="attack_end", **event)
            prey = dice.choice([other for other in goblins if other is not prey])
            start_range, began = dice.uniform(2.2, 5.0), None
        elif tick - began == round(SWING / STEP) and abs(way) <= REACH:
            send("event", event="hit", **event)
        elif 0 < tick - began - round(WIND_UP / STEP) <= round(DASH / STEP):
            hero.place += way / abs(way) * min(dash_speed * STEP, abs(way) - STOP)
        for n, goblin in enumerate(goblins):
            if abs(goblin.place - hero.place) < 6:
                goblin.state, goblin.speed = "guard", 0.0
                continue
            if abs(goals[n] - goblin.place) < 1:
                x, z = dice.uniform(4, YARD - 2), dice.uniform(4, YARD - 2)
                goals[n] = complex(x * corners[n].real, z * corners[n].imag)
            goblin.run(goals[n], 1.8)
        send("frame", time=time, actors=[body.sample() for body in [hero, *goblins]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--dash-speed", type=float, default=9, help="in m/s")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    play(options.seconds, options.dash_speed, random.Random(options.seed))
