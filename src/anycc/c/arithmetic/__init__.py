"""C's operators and conversions as IR. The builder folds constants, so this serves constant expressions too."""
