description: A harmonizer trained only on corpora with open terms
task: harmonizer
model:
  backbone: beats
  pitched_size: 24
  unpitched_size: 64
  intermediate_size: 48
  heads: 4
  encoder_layers: 3
  decoder_layers: 2
  dropout: 0.25
  window: 160
  # These corpora have no jazz or pop, so the model does not offer those styles.
  styles: [standards, folk, blues, hymn]
  # The weights of `harmonizer`, for the styles that remain.
  search:
    all: {root: 0.5, timing: 0.8, change: 0.65, context: 0.3, colour: 0.4, inversion: 0.95,
          opening: 2, ending: 7}
    standards:
      habits: {sevenths: [0.45, 1], chromatic: [0.15, 1]}
    folk:
      colour: 0.25
      inversion: 0.3
      habits: {changes: [0, 1.4], inversions: [0, 0.04], sevenths: [0, 0.3]}
    blues:
      alike: 0
      ending: 0
      inversion: 0
      habits: {sevenths: [0.9, 1]}
    hymn:
      reluctance: 2.0
      same_note: 3
      colour: 0.3
      inversion: 0.1
      habits: {changes: [1.8, 3], inversions: [0.2, 1]}
settings:
  min_tunes: 8
  excerpts: 0.25
  modal: 0.045
  blues: 0.015
stages:
  - objective: harmonize
    data: {openewld: 52, nottingham: 36, open-hymnal/public-domain: 12}
    validation: [openewld]
    steps: 1400
    batch_size: 12
    optimizer: muon
    learning_rate: 0.005
    warmup_steps: 50
    weight_decay: 0.8
    averaging: 0.99
    noise: 0.28
    validate_every: 200
    patience: 2
