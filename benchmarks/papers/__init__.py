"""The experiments of Schlichtkrull & Søgaard (2017) and McDonald, Lerman & Pereira (2006)."""
