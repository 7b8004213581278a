description: The shipped harmonizer, on your own lead sheets (--tunes DIR)
task: harmonizer
base: harmonizer
stages:
  - objective: harmonize
    data: {folder: 1}
    validation: [folder]
    steps: 150
    batch_size: 8
    learning_rate: 0.0003
    warmup_steps: 10
    validate_every: 25
    patience: 3
