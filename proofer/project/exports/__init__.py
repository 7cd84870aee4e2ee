"""Writing a project out: its corrected files, or what people verified."""

from proofer.project.exports.writing import KINDS, Exported, default_folder, export

__all__ = ["KINDS", "Exported", "default_folder", "export"]
