"""The half of the accuracy page that comes from workouts, on simulated archives."""

from tests.conftest import CHECKOUT
from wearable_vo2.simulation import Season


def test_the_page_reports_the_small_noise_of_a_simulated_runner(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(CHECKOUT / "scripts")
    from write_accuracy import page

    Season(weeks=20, sports=("running",), step_s=10).write(tmp_path / "athletes/runner")
    profiles = "athlete,sex,age,weight_kg,height_cm,hr_max,hr_rest\nrunner,female,34,61,168,188,54\n"
    (tmp_path / "athletes/profiles.csv").write_text(profiles)
    lab = dict.fromkeys(["not_validated", "models", "peers", "cohorts"], "")
    rows = [
        [cell.strip() for cell in line.split("|")[1:-1]] for line in page(tmp_path, lab, splits=2, seeds=1).splitlines()
    ]
    noise, watch = (row for row in rows if row[:1] == ["runner"])
    assert float(noise[2]) < min(1, float(noise[3]))
    assert abs(float(watch[3])) < 3
    assert {"heat", "sensor", "dry strap"} <= {row[0] for row in rows if row}
