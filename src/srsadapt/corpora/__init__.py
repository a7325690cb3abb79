"""Training text from PubMed, DrugBank, SciELO, Wikipedia and plain files, through one cleaning path."""
