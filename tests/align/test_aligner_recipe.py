import numpy as np
import pytest
from models.overlap import pair_key, reported_keys

from samesense.align.model import WEIGHTS_FILE, load_model, save_model


def test_a_pair_key_ignores_order_case_and_punctuation():
    assert pair_key("A dog, barking.", "It's 5!") == pair_key("its 5", "a dog barking")
    assert pair_key("5 dogs", "cats") != pair_key("6 dogs", "cats")


def test_reported_keys_hold_the_last_pair_of_every_set(data):
    def last(name):
        return (data / name).read_text(encoding="utf-8").splitlines()[-1]

    keys = reported_keys(data)
    assert pair_key(*last("stsb/sts-test.csv").split("\t")[5:7]) in keys
    assert pair_key(*last("sts2012/test/STS.input.surprise.OnWN.txt").split("\t")) in keys
    assert pair_key(*last("sick/SICK_test_annotated.txt").split("\t")[1:3]) in keys
    assert pair_key(*(last(f"ists/test/STSint.testinput.images.sent{n}.txt") for n in "12")) in keys


def test_a_missing_test_set_stops_the_recipe(tmp_path):
    with pytest.raises(FileNotFoundError, match="cannot be kept out"):
        reported_keys(tmp_path)


@pytest.mark.parametrize("classes", [2, 4])
def test_exported_trees_predict_as_scikit_learn_does(classes):
    ensemble = pytest.importorskip("sklearn.ensemble")
    from models.trees import export_trees

    rows = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    targets = (abs(rows[:, 0] + rows[:, 1] * rows[:, 2]) * 2).astype(int) % classes
    model = ensemble.HistGradientBoostingClassifier(max_iter=8, max_depth=4)
    trees = export_trees(model.fit(rows[:400], targets[:400]), rows[:10])
    expected = model.decision_function(rows[400:]).reshape(200, -1)
    assert trees.predict(rows[400:]) == pytest.approx(expected, abs=1e-4)


def test_the_weights_are_plain_arrays_that_survive_saving(tmp_path):
    save_model(load_model(), tmp_path / "copy.npz")
    with np.load(WEIGHTS_FILE) as shipped, np.load(tmp_path / "copy.npz") as copy:
        assert shipped.files == copy.files
        assert all(np.array_equal(shipped[name], copy[name]) for name in shipped.files)
