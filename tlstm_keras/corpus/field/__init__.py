"""The files that field linguists keep: FLEx, ELAN and Toolbox texts, LIFT and MDF lexicons."""
