"""The one error that is the user's to fix."""

import sysconfig


class InputError(Exception):
    """Bad input. The message is one line that names the cause, fit to show as it is."""


def cannot_load(error: ImportError) -> InputError:
    """The cause and the cure in one line, where a module needs a library that pip cannot bring."""
    cause = " ".join(str(error).split())
    if "DLL load failed" in cause and "cv2" in cause:
        return InputError(
            "OpenCV cannot load: on an N edition of Windows, add the Media Feature Pack in "
            "Settings > System > Optional features"
        )
    if "DLL load failed" in cause:
        processor = "arm64" if sysconfig.get_platform() == "win-arm64" else "x64"
        return InputError(
            "Microsoft's Visual C++ runtime is missing or too old: "
            f"install https://aka.ms/vs/17/release/vc_redist.{processor}.exe"
        )
    if "cannot open shared object file" in cause:
        return InputError(
            f"{cause.partition(':')[0]} is missing: on Debian or Ubuntu, run "
            "`sudo apt install libgl1 libglib2.0-0 libxcb1`"
        )
    return InputError(f"the install is damaged ({cause}): delete .venv, and run play.py again")
