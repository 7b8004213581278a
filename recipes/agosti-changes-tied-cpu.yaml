description: Agosti's GPT-2 on merged chords, at a CPU's size with keys tied
task: thesis
model: {n_embd: 192, n_layer: 3, n_head: 2, n_positions: 64, attn_pdrop: 0.0, resid_pdrop: 0.0,
        activation_function: gelu_pytorch_tanh}
settings: {view: changes, pitched_channels: 72}
stages:
  - objective: predict
    data: {ireal/jazz1460: 1}
    validation: [ireal/jazz1460]
    steps: 1500
    batch_size: 32
    optimizer: muon
    learning_rate: 0.004
    validate_every: 60
    patience: 5
