"""Tables, migrations, transactions and durable work."""
