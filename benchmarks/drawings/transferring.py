"""The tools for transfer to a robot."""

from stored import Result

from drawings.markdown import RATE, captioned, marked, rate, table

FITTED = {
    "delay": ("delay, ms", 1000),
    "servo_gain": ("servo gain", 1),
    "damping": ("damping", 1),
    "joint_friction": ("friction, N m", 1),
    "payload": ("payload, kg", 1),
}


@captioned
def identified(transfer_identify: Result) -> str:
    def cell(arm: Result, key: str, scale: float) -> str:
        planted, found, error = (
            scale * arm[k][key] for k in ("planted", "values", "standard_errors")
        )
        return f"{planted:g}, {found:.2f} ± {error:.2f}"

    rows = [
        (
            marked(name.capitalize(), arm),
            *(cell(arm, key, scale) for key, (_, scale) in FITTED.items()),
            ", ".join(f"{1000 * error:.2f}" for error in arm["errors"]["unfitted"]),
        )
        for name, arm in transfer_identify["rows"].items()
    ]
    head = "`identify`: planted, found ± standard error", *(label for label, _ in FITTED.values())
    return table((*head, "error on unfitted motions, mrad: before, after"), rows)


@captioned
def calibrated(transfer_calibrate: Result) -> str:
    rows = [
        (
            marked(f"{name.capitalize()} camera", own),
            own["views"],
            *(f"{own[when]['mm']:g} mm, {own[when]['degrees']:g}°" for when in ("before", "after")),
        )
        for name, own in transfer_calibrate["rows"].items()
    ]
    return table(("`calibrate`, with noise, blur and JPEG", "views", "planted error", "left"), rows)


@captioned
def corrected(transfer_residual: Result, transfer_commission: Result) -> str:
    residual, stages = transfer_residual, transfer_commission["stages"]
    trials = transfer_commission["report"]["all"]["target"]
    passed = f"`commission`, which passed {sum(own['passed'] for own in stages)} of 5 stages"
    rows = [
        (marked("Cameras 15 mm off", residual), *rate(residual["offset"])),
        (
            marked(f"With the `residual`, which was {residual['error_mm']} mm off", residual),
            *rate(residual["corrected"]),
        ),
        (marked(passed, transfer_commission), *rate(trials | {"episodes": trials["trials"]})),
    ]
    return table(("", *RATE), rows)
