description: Li and Sung's BLSTM baseline at the paper's size; needs a GPU
task: harmonizer
model: {backbone: blstm, encoder_layers: 32,
        hidden_size: 1024, intermediate_size: 4096, heads: 16, window: 512}
settings: {min_tunes: 1}
stages:
  - objective: harmonize
    data: {openewld: 1}
    validation: [openewld]
    steps: 5200
    warmup_steps: 520
    batch_size: 8
    learning_rate: 0.00005
    validate_every: 52
    patience: 20
