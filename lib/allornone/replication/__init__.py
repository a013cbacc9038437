"""All that is particular to the two papers: printed values, chosen readings and claims."""
