"""The files that go with a workflow: its tests, README, changelog and Dockstore file."""
