"""The hook that JupyterLab is started with, so that a saved lesson reads well without a kernel."""

from lecturetools.classroom.saving import before_save

__all__ = ["before_save"]
