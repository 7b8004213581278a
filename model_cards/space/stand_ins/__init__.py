"""Python that runs only in the browser. `worker` is the `bridge` of scripts/engine/worker.js."""
