import numpy as np

from samesense.resources.graphs import WIDTH, exact_product


def test_the_order_of_its_terms_cannot_change_a_product():
    random = np.random.default_rng(0)
    left = random.normal(0, 1, (64, WIDTH)).astype(np.float32)
    right = random.normal(0, 0.05, (WIDTH, 64)).astype(np.float32)
    product = exact_product(left, right)
    assert np.allclose(product, left @ right, atol=1e-4)
    for order in (random.permutation(WIDTH) for _ in range(5)):
        assert np.array_equal(exact_product(left[:, order], right[order]), product)
