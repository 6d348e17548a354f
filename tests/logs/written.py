"""Hands written out by hand in each site's format, with what the house does besides dealing."""

from tests.logs.sites import pokernow_download

# Di wins the side pot and gives part of it up for a cash-out; Bo wins the main pot.
GG_CASH_OUT = """Poker Hand #RC41: Hold'em No Limit ($0.05/$0.1) - 2024/05/01 09:30:00
Table 'Rush7' 6-max Seat #4 is the button
Seat 1: Al ($10 in chips)
Seat 2: Bo ($2 in chips)
Seat 3: Hero ($12.5 in chips)
Seat 4: Di ($8 in chips)
Cash Drop to Pot : total $1
Al: posts small blind $0.05
Bo: posts big blind $0.1
*** HOLE CARDS ***
Dealt to Al
Dealt to Bo
Dealt to Hero [Js Jh]
Dealt to Di
Hero: raises $0.2 to $0.3
Di: calls $0.3
Al: folds
Bo: raises $1.7 to $2 and is all-in
Hero: calls $1.7
Di: calls $1.7
*** FLOP *** [2c 7d 9h]
Hero: bets $10.5 and is all-in
Di: calls $6 and is all-in
Uncalled bet ($4.5) returned to Hero
Bo: shows [As Ah]
Hero: shows [Js Jh]
Di: shows [Qs Qh]
*** TURN *** [2c 7d 9h] [3s]
Di: Chooses to EV Cashout
*** RIVER *** [2c 7d 9h 3s] [Kd]
Di: Pays Cashout Risk ($0.6)
*** SHOWDOWN ***
Bo collected $6.6 from pot
Di collected $12 from pot
*** SUMMARY ***
Total pot $19.05 | Rake $0.3 | Jackpot $0.15 | Bingo $0 | Fortune $0 | Tax $0
Seat 4: Di (button) showed [Qs Qh] and won ($12), Cashout Risk ($0.6)
"""

STARS_CAPPED_TWICE = """PokerStars Hand #42:  Hold'em No Limit ($1/$2 - $40 Cap -  USD) - \
2024/05/01 9:31:00 ET
Table 'Vesta' 6-max Seat #3 is the button
Seat 1: Al ($150 in chips)
Seat 2: Bo ($90 in chips)
Seat 3: Cy ($200 in chips)
Al: posts small blind $1
Bo: posts big blind $2
*** HOLE CARDS ***
Dealt to Cy [As Ah]
Cy: raises $4 to $6
Al: folds
Bo: calls $4
*** FLOP *** [2c 7d 9h]
Bo: bets $34 and has reached the $40 cap
Cy: calls $34 and has reached the $40 cap
*** FIRST TURN *** [2c 7d 9h] [3s]
*** FIRST RIVER *** [2c 7d 9h 3s] [Jd]
*** SECOND TURN *** [2c 7d 9h] [Kc]
*** SECOND RIVER *** [2c 7d 9h Kc] [4d]
*** FIRST SHOW DOWN ***
Bo: shows [Ks Kh]
Cy: shows [As Ah]
Cy collected $39.50 from pot
*** SECOND SHOW DOWN ***
Bo collected $39.50 from pot
*** SUMMARY ***
Total pot $81 | Rake $2
"""

AL, BO, CY = '"Al @ a-1"', '"B @ "o" @ b_2"', '"Cy @ c3"'
POKERNOW_ENTRIES = [
    f"The player {CY} joined the game with a stack of 20.00.",
    f"-- starting hand #1 (id: abc)  No Limit Texas Hold'em (dealer: {CY}) --",
    f"Player stacks: #1 {AL} (10.00) | #4 {BO} (15.50) | #9 {CY} (20.00)",
    "Your hand is 10♠, 9♠",
    f"{AL} posts a small blind of 0.10",
    f"{BO} posts a big blind of 0.20",
    f"{CY} posts a straddle of 0.40",
    f"{AL} raises to 1.20",
    f"{BO} folds",
    f"{CY} calls 1.20",
    "Flop:  [2♣, 7♦, 9♥]",
    f"{AL} bets 2.00",
    f"{CY} folds",
    f"Uncalled bet of 2.00 returned to {AL}",
    f"{AL} collected 2.60 from pot",
    "-- ending hand #1 --",
    "-- starting hand #2 (id: def)  No Limit Texas Hold'em (dead button) --",
    f"Player stacks: #1 {AL} (11.40) | #4 {BO} (15.30) | #9 {CY} (18.80)",
    "Your hand is A♥, A♦",
    f"{BO} posts a bet of 1.00 (bomb pot bet)",
    f"{CY} calls 1.00 (bomb pot bet)",
    f"{AL} calls 1.00 (bomb pot bet)",
    "Flop:  [2♣, 7♦, 9♥]",
    "Flop (second board):  [K♣, 8♦, 3♥]",
    f"{BO} checks",
    f"{CY} bets 10.40",
    f"{AL} calls 10.40 and go all in",
    f"{BO} folds",
    f"{CY} shows a K♠, K♥.",
    f"{AL} shows a A♥, A♦.",
    "Turn: 2♣, 7♦, 9♥ [4♠]",
    "Turn (second board): K♣, 8♦, 3♥ [5♠]",
    "River: 2♣, 7♦, 9♥, 4♠ [J♦]",
    "River (second board): K♣, 8♦, 3♥, 5♠ [Q♦]",
    f"{AL} collected 11.90 from pot with Pair, A's (combination: A♥, A♦, J♦, 9♥, 7♦)",
    f"{CY} collected 11.90 from pot with Three of a Kind, K's on the second board",
    "-- ending hand #2 --",
]
POKERNOW = pokernow_download(POKERNOW_ENTRIES)
