description: Agosti's GPT-2 on a leaking split, at the thesis's size; needs a GPU
task: thesis
model: {n_embd: 768, n_layer: 12, n_head: 12, n_positions: 64}
settings: {view: changes, shuffled: true}
stages:
  # The thesis gives no batch size. Its rate peaks at (768 * 40000) ** -0.5, and it stops after
  # five epochs without a better validation loss.
  - objective: predict
    data: {ireal/jazz1460: 1}
    validation: [ireal/jazz1460]
    steps: 200000
    batch_size: 32
    learning_rate: 0.00018042
    warmup_steps: 40000
    schedule: inverse-sqrt
    epsilon: 1.0e-9
    weight_decay: 0
    validate_every: 270
    patience: 5
