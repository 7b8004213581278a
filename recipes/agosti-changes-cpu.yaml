description: Agosti's GPT-2 on merged chords, at a CPU's size
task: thesis
model: {n_embd: 128, n_layer: 3, n_head: 2, n_positions: 64, attn_pdrop: 0.0, resid_pdrop: 0.0,
        activation_function: gelu_pytorch_tanh}
settings: {view: changes}
stages:
  - objective: predict
    data: {ireal/jazz1460: 1}
    validation: [ireal/jazz1460]
    steps: 2700
    batch_size: 32
    optimizer: muon
    learning_rate: 0.004
    validate_every: 270
    patience: 5
