"""An operator's site, as an example to read. It knows the casino only over HTTP, as yours will."""
