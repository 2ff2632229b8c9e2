import numpy as np
import pytest

import mbpes

PUMP = """\
# A pump, as its engineer first saw it.
INPUT vibration UNIT "mm/s" RANGE 0..100
INPUT temperature RANGE -50..200
INPUT noisy YES/NO
INPUT grease ONE OF fresh, old
INPUT current RANGE 0..100

DIAGNOSIS fault ONE OF sound HEALTHY, worn "Worn bearing" ALIAS "bearing", hot
GROUP faulty = worn, hot

shaking:  IF vibration > 8 ~ 30%   THEN faulty (0.9)   # the maker's limit
warm:     IF temperature > 70 ~ 10 THEN faulty (0.9)   # too hot to touch
at_ease:  IF NOT faulty THEN sound (0.8)
wear:     IF faulty AND vibration > 8 ~ 30% THEN worn (0.7), hot (-0.2)
          BECAUSE "A worn bearing shakes."
heat:     IF faulty AND temperature > 70 ~ 10 AND temperature < 190 THEN hot (0.7)
FIXED scalding: IF temperature > 120 THEN sound (-1)

ADVICE IF current > 50: "Reduce the load."
TEST "at rest": vibration = 1, temperature = 20, noisy = no, grease = fresh EXPECT sound
"""


@pytest.fixture(scope="session")
def pump():
    return mbpes.load_text(PUMP, name="pump.rules")


@pytest.fixture(scope="session")
def inspections():
    """Synthetic pumps: in truth a bearing is worn from 5 mm/s, or from 3 if its grease is old."""

    def make(count, seed=0):
        rng, rows = np.random.default_rng(seed), []
        for _ in range(count):
            vibration, temperature = round(rng.lognormal(1.2, 0.6), 2), round(rng.normal(55, 15), 1)
            grease = rng.choice(["fresh", "old"]).item()
            is_worn = vibration > (3 if grease == "old" else 5)
            fault = "worn" if is_worn else "hot" if temperature > 68 else "sound"
            values = {"vibration": vibration, "temperature": temperature, "grease": grease}
            # The current gives the answer away, but the rules treat it as optional.
            current = 30 + 30 * is_worn + round(rng.random(), 2)
            rows.append({**values, "noisy": "no", "current": current, "fault": fault})
        return rows

    return make


@pytest.fixture(scope="session")
def trained(pump, inspections):
    from mbpes.api.training import train

    return train(pump, inspections(500))
