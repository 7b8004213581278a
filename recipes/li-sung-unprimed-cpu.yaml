description: Li and Sung's harmonizer at a CPU's size, without pre-training
task: harmonizer
model: {encoder_layers: 2, decoder_layers: 2,
        hidden_size: 64, intermediate_size: 256, heads: 2, window: 128, attention_dropout: 0.0}
settings: {min_tunes: 1}
stages:
  - objective: harmonize
    data: {openewld: 1}
    validation: [openewld]
    steps: 1040
    warmup_steps: 104
    batch_size: 8
    learning_rate: 0.002
    validate_every: 52
    patience: 5
