from lecturetools.cli import main

raise SystemExit(main())
