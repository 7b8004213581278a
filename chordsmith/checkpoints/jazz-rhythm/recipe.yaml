description: The shipped model of the thesis's 72 chords, one a beat
task: chord-model
model: {activation_function: gelu_pytorch_tanh, attn_pdrop: 0.0, embd_pdrop: 0.1, n_embd: 144,
           n_head: 3, n_inner: 288, n_layer: 4, n_positions: 128, resid_pdrop: 0.1}
settings: {kinship: 0.7, pitched_channels: 36, view: rhythm}
stages:
  - objective: predict
    data: {ireal/blues50: 0.1, ireal/jazz1460: 5, ireal/pop400: 0.4, jazz-chord-progressions: 4,
           openewld: 0.5}
    validation: [ireal/jazz1460]
    steps: 2000
    batch_size: 20
    optimizer: muon
    learning_rate: 0.004
    warmup_steps: 50
    weight_decay: 0.25
    averaging: 0.99
    noise: 0.03
    validate_every: 500
