"""Does a smoother Deep CFR learner earn more from imperfect opponents?"""
