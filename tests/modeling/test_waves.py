import pytest
import torch

from modeling.waves import IntervalLinear


def by_definition(layer, pitched):
    """Each pitch class reads the twelve from itself upwards."""
    upwards = [torch.cat(pitched.roll(-root, 0).unbind(), dim=-1) for root in range(12)]
    return torch.stack(upwards) @ layer.weight.T


@pytest.mark.parametrize(("inputs", "outputs"), [(1, 4), (5, 3)])
def test_the_waves_give_the_values_and_gradients_of_the_sum_over_intervals(inputs, outputs):
    torch.manual_seed(0)
    layer = IntervalLinear(inputs, outputs).double()
    layer.reset_parameters()
    pitched = torch.randn(12, 2, 7, inputs, dtype=torch.float64, requires_grad=True)
    results = []
    for mixed in (layer(pitched), by_definition(layer, pitched)):
        gradients = torch.autograd.grad(mixed.sin().sum(), [pitched, layer.weight])
        results.append([mixed, *gradients])
    torch.testing.assert_close(*results)
