from anylight.cli import app

app(prog_name="anylight")
