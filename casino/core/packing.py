"""Compression for the JSON that is stored for every hand: journal lines and remembered answers."""

import zlib

# zlib's preset dictionary, which lets it shorten even one small document.
# It is a stored format: change one byte, and nothing that was packed can be read.
_PHRASES = (
    b'{"id":"","table":"ultimate-solo","ruleset":"ultimate","currency":"","status":"open","void_reason":null,'
    b'"street":"preflop","deadline":null,"dealt_at":"20","ended_at":null,"max_payout":null,'
    b'"max_payout_covers":"main","may_show":true,"board":[],"dealer":[null,null],"dealer_result":null,'
    b'"status":"settled","dealer_result":{"category":"high_card","best_five":["","qualifies":true},'
    b'"seats":[{"seat":1,"player":"","you":true,"blind":false,"cards":["","shown":[null,null],'
    b'"actions":["check","bet_3x","bet_4x"],"bet_2x"],"bet_1x","fold"],"unaffordable":[],"decisions":[],'
    b'"result":null,"reasons":null}],"decisions":[{"street":"flop","action":"check","at":"20","timed_out":false}],'
    b'"reasons":{"ante":{"code":"higher_hand","text":"Two pair beats the dealer\'s pair. Pays 1 to 1.",'
    b'"odds":"1:1","line":null,"lowest_line":null,"hand":"two_pair","dealer_hand":"pair",'
    b'"decided_by":{"by":"category","rank":null,"dealer_rank":null},"timed_out":false,"cuts":[]},'
    b'"blind":{"code":"below_paytable","text":"The hand won, but is not on this bet\'s paytable. '
    b'Its lowest line is: Straight.","odds":null,"line":null,"lowest_line":"straight","decided_by":null,'
    b'"trips":{"code":"not_on_paytable","text":"Not on the paytable. Its lowest line is: Three of a kind.",'
    b'"lowest_line":"three_of_a_kind","server_seed":null,"receipt":"eyJhbGciOiJFZERTQSIsImtpZCI6I'
    b"iLCJ0eXAiOiJyZWNlaXB0K2p3dCJ9.eyJoYW5kIjoiMDYiLCJ0YWJsZSI6InVsdGltYXRlLXNvbG8iLCJzZXJ2ZXJfc2VlZF9oYXNoIjoi"
    b'"kind":"event","type":"hand_dealt","data":{"hand":"","table":"ultimate-solo","ruleset":"ultimate",'
    b'"currency":"","fairness":{"scheme":"hmac-sha256-v1","server_seed_hash":"","client_seed":"","nonce":0,'
    b'"round_id":null,"client_seeds":[]},"stakes":[{"seat":1,"player":"","bets":{"ante":1000,"blind":1000,'
    b'"trips":500},"held":000,"exposure":000,"blind":false}],"street":"preflop","board":[],"deadline":"20'
    b'Z","max_payout":null,"bank":null,"rake":[]},"previous":"'
    b'Z","kind":"event","type":"hand_settled","id":"","data":{"board":["","dealer":["","seats":[{"seat":1,'
    b'"cards":["","result":{"category":"pair","best_five":["","staked":000,"returned":000,"net":000,'
    b'"bets":{"ante":{"stake":1000,"outcome":"win","returned":2000},"blind":{"stake":1000,"outcome":"push",'
    b'"returned":1000},"play":{"stake":000,"outcome":"lose","returned":0}}}}],"bank":null},"previous":"'
    b'Z","kind":"transfer","type":"settlement","id":"","currency":"","hand":"","reference":null,"reason":"",'
    b'"entries":[{"account":"","kind":"stake","amount":-1000,"seat":1,"bet":"ante","number":,"balance":'
    b'00,"wagered":00,"lost":00,"deposited":0},{"account":"","kind":"return","amount":000,"seat":1,'
    b'"bet":"blind","bet":"play","bet":"trips",{"account":"house","kind":"game","amount":00}],"previous":"'
    b'Z","kind":"hold","type":"placed","type":"raised","type":"settled","id":"","hold":"","player":"",'
    b'"purpose":"","amount":000,"exposure":000,"hand":"'
    b'Z","kind":"event","type":"street_dealt","id":"","data":{"street":"river","board":["","deadline":"20'
    b'Z","kind":"event","type":"decision_made","id":"","stream":"","number":2,"version":1,"hand":"",'
    b'"data":{"seat":1,"street":"preflop","action":"check","timed_out":false,"bet":null,"amount":0,"held":'
    b'000},"previous":"","hash":"{"position":,"at":"20'
)


def pack(document: bytes) -> bytes:
    compressor = zlib.compressobj(zdict=_PHRASES)
    return compressor.compress(document) + compressor.flush()


def unpack(stored: bytes) -> bytes:
    """Return the document. What release 1 stored is not packed, and is returned as it is, like a damaged value."""
    decompressor = zlib.decompressobj(zdict=_PHRASES)
    try:
        document = decompressor.decompress(stored)
    except zlib.error:
        return stored
    return document if decompressor.eof else stored
