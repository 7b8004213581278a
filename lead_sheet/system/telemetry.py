"""Keeping the libraries that the project uses from reporting to their makers."""

import os

# Each library reads its switch when it is imported. ONNX Runtime's own function for this comes too
# late: by then it has stored a device id and started to send events.
SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_UPDATE_DOWNLOAD_COUNTS": "0",  # of `datasets` and `evaluate`
}


def switch_off_telemetry() -> None:
    """For this process and those that it starts."""
    os.environ.update(SWITCHES)
