description: Li and Sung's harmonizer at the paper's size, without pre-training; needs a GPU
task: harmonizer
model: {encoder_layers: 12, decoder_layers: 12,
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
