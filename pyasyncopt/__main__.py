"""`python -m pyasyncopt`."""

from pyasyncopt.cli.main import main

raise SystemExit(main())
