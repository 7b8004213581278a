"""How often the state is saved, and what FSDP needs of a module."""

import torch
from accelerate import Accelerator
from accelerate.state import AcceleratorState
from torch import nn

import training.state
from training.processes import copy_for_sharding
from training.state import SaveTimer


def saves(parameters, minutes, monkeypatch):
    """Those of the validations, at these minutes, at which the state is saved."""
    clock = [0]
    monkeypatch.setattr(training.state, "monotonic", lambda: 60 * clock[-1])
    timer = SaveTimer(Accelerator(cpu=True), parameters)
    due = []
    for minute in minutes:
        clock.append(minute)
        if timer.is_due():
            due.append(minute)
    AcceleratorState._reset_state(reset_partial_state=True)
    return due


def test_a_small_model_is_saved_at_every_validation(monkeypatch):
    assert saves(2_000_000, [0, 0, 1], monkeypatch) == [0, 0, 1]


def test_a_large_model_is_saved_at_most_every_ten_minutes(monkeypatch):
    assert saves(350_000_000, range(3, 40, 3), monkeypatch) == [12, 24, 36]


def test_an_lstm_that_is_to_be_sharded_leaves_new_weights_where_they_lie(monkeypatch):
    def as_on_a_gpu(lstm):
        for weight in lstm.parameters():
            weight.data = weight.data.clone()

    monkeypatch.setattr(nn.LSTM, "flatten_parameters", as_on_a_gpu)

    def follows_its_buffer(lstm):
        gathered = torch.zeros_like(lstm.bias_ih_l0)
        lstm.bias_ih_l0 = nn.Parameter(gathered)
        lstm(torch.zeros(1, 2))
        return lstm.bias_ih_l0.data_ptr() == gathered.data_ptr()

    assert not follows_its_buffer(nn.LSTM(2, 2))
    assert follows_its_buffer(copy_for_sharding(nn.LSTM(2, 2)))
