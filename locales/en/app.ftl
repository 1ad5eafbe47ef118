app-name = Countersign
