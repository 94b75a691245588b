"""Version 2 of the observation: compact features that are blind to the names of the suits."""
