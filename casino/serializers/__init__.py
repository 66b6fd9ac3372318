"""The types of the API's answers, and the functions that build them."""
