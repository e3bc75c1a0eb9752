"""The words of a fictional maker of heated floors. No person or company here exists."""

REPS = {
    7: "Dana Whitfield",
    8: "Marcus Oyelaran",
    9: "Priya Raman",
    10: "Tomas Eklund",
    11: "Imani Okafor",
    12: "Wen Castellano",
    13: "Noor Haddadi",
    14: "Felix Brandvold",
    15: "Rosa Quintero",
    16: "Callum Dray",
    17: "Yuki Marchetti",
    18: "Odessa Finch",
}
PLACES = (
    *("Harbor View", "Lindqvist", "Northgate", "Osprey", "Alder Creek", "Bellweather", "Kestrel"),
    *("Copperfield", "Dunmore", "Elmhurst", "Foxglove", "Granite Bay", "Halvorsen", "Ironbark"),
    *("Juniper", "Larkspur", "Marlowe", "Nakamura", "Pemberton", "Quarry Hill", "Rosalind"),
    *("Sandoval", "Tamarack", "Umberto", "Vandermeer", "Wexford", "Yarrow", "Zielinski", "Müller"),
)
TRADES = (
    *("Builders", "Flooring LLC", "Tile", "Renovations", "Interiors", "Electric", "& Sons"),
    *("Homes", "Design Studio", "Hotels", "Construction, Inc.", "Kitchen & Bath"),
)
SUBJECTS = {
    "Mat reads open circuit": "retest at the junction box",
    "Thermostat shows error E2": "send the error code sheet",
    "Replacement sensor requested": "confirm the shipping address",
    "Cold spot near the shower": "book the thermal camera",
    "Wiring diagram request": "email the diagram",
    "Roll arrived damaged": "ask for photos",
    "Invoice copy": "resend it",
    "Breaker trips on start": "walk through the insulation test",
    "Warranty registration": "collect the installer's readings",
    "Snow melt zone not heating": "check the relay panel",
    "Timer loses its schedule": "offer a replacement",
    "Floor warms too slowly": "ask about the underlay",
}
ARTICLES = ("Testing a heating mat", "Thermostat error codes", "Finding a break in the cable")
ROOMS = ("Master bathroom", "Kitchen floor", "Hotel lobby", "Driveway", "Sunroom", "Basement")
LABELS = (
    "Top Priority",
    "Next Steps",
    "Key Account",
    "Payment Terms",
    "Awaiting Reply",
    "Quick Win",
)
OPENINGS = (
    "You have {count} live cases today. Start with the ones below, before the phones get busy.",
    "A steady day: {count} cases are open, and two customers are waiting to hear from you.",
    "Good morning. {count} cases need a next step, and the first one has waited longest.",
    "Best case, you clear 3 of your {count} cases by lunch. Block 30 minutes for callbacks.",
)
REJECTIONS = (
    "It sends the rep after a case that does not exist.",
    "Too much is invented to be worth mending.",
    "The priorities are yesterday's.",
)
