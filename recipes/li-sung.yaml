description: Li and Sung's harmonizer at the paper's size; needs a GPU
task: harmonizer
model:
  hidden_size: 1024
  intermediate_size: 4096
  heads: 16
  encoder_layers: 12
  decoder_layers: 12
  dropout: 0.1
  attention_dropout: 0.1
  window: 512
settings: {min_tunes: 1}
stages:
  # 52 steps are an epoch: 100 epochs, of which 10 warm up. The paper gives neither a learning
  # rate nor a noise rate; these two have not been tuned at this size.
  - &stage
    objective: restore
    data: {openewld: 1}
    validation: [openewld]
    steps: 5200
    warmup_steps: 520
    batch_size: 8
    learning_rate: 0.00005
    noise: 0.15
    validate_every: 52
    patience: 20
  - {<<: *stage, objective: harmonize, noise: 0}
