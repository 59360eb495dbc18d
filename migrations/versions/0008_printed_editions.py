"""No table changes. Stored games gain three options, two events, and gaps between their seats."""

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    """The new revision alone makes the replicas that cannot read such games stand down."""
