"""The set phrases with which people ask."""

from skill2real_ros.brain.language.english import listed

# Courtesy, which may stand anywhere and asks for nothing.
COURTESIES = listed(
    """please, pretty please, pls, plz, kindly, just, simply, thanks, thank you, thx, ty, cheers,
    many thanks, thanks a lot, thanks so much, thank you so much, thank you very much, thanks a
    bunch, thanks a million, thanks a ton, thanks in advance, thank you in advance, thanks again,
    thanks for your help, thanks for the help, thank you kindly, much appreciated, appreciate it, i
    appreciate it, i would appreciate it, i would really appreciate it, much obliged, for me, for
    us, tbh, imo, rn, atm, lmao, haha, omg, ta, tia, tysm, thanx, thnx, tnx, bro, dude, man, boss,
    sir, madam, love, darling, dearie, honey, sweetie, champ, bud, bot, chef, yikes, wow, phew,
    whoops, oh dear, oh no, oh my, goodness, goodness me, gosh, heavens, anyway, anyways, honestly,
    literally, obviously, seriously, definitely, certainly, ideally, preferably, hopefully, though,
    however, therefore, hereby, forthwith, presently, for a sec, a sec, for a second, for a moment,
    for a bit, for a minute, go go go, chop chop, hurry up, hurry, get to it, get on with it, hop
    to it, see to it please, do see to it, let us go, let us move, off you go, good luck, do not
    you think, i think, i believe, i guess, i suppose, i reckon, you see, if you like, if you are
    able, if i may, if you do not mind me asking, if you are not busy, if you are not too busy,
    when you are free, when convenient, when you are able, at your leisure, without delay, this
    time, for a change, as usual, for starters, for good, be a dear, be a love and, be a darling
    and, be a sport and, be so good as to, be good enough to, be kind enough to, be so kind and, be
    so kind as to, do be a dear and, bless you, pardon me, sorry for disturb you, sorry for the
    trouble, no problem, no worries, no pressure, either one, whichever you like, whichever one you
    like, your choice, you choose, i do not mind which, i do not care which, it does not matter
    which, does not matter which, already, still, while you are at it, while you are there, if it
    is not too much to ask, if it is all the same to you, as a favor, as a favour, for my sake, for
    her, for him, for them, as instructed, as requested, as discussed, as planned, as needed, as
    required, kind of, sort of, kinda, sorta, you know what, i tell you what, tell you what, let us
    see, let me see, let me think, uhh, umm, ahem, mhm, ah yes, yes please, thanks love, thanks
    mate, thanks pal, thanks buddy, thank you dear, bruh, bruv, fam, bestie, ngl, fr, lowkey,
    highkey, rofl, plss, plzz, thxx, k, kk, okie, bless her, bless him, hon, hun, pet, sweetheart,
    my love, my dear, there is a dear, there is a love, there is a good robot, if it is not too
    much bother, if it is not a bother, if it is no bother, if it is not a problem, if that is not
    too much trouble, if you would be so good, ever so, as follows, go, any one, any two, any 2,
    any three, any 3, any of them, i mean it, please proceed, please do so, do that now, please do
    that now, do it now, do so, so see to it, folks, guys, from now on, at last, no matter which, i
    have no preference, no preference, ready when you are, can you do that, could you do that, can
    you manage that, is that possible, is that ok, hey, hi, hello, hiya, yo, hey there, hi there,
    hello there, good morning, good afternoon, good evening, ok, okay, alright, um, uh, er, erm,
    hmm, oh, ah, ugh, oops, lol, excuse me, sorry to bother you, sorry to trouble you, by the way,
    btw, robot, mr robot, buddy, mate, pal, my friend, dear, if you can, if you could, if you
    would, if you will, if you please, if possible, if you do not mind, if you would not mind, if
    that is ok, if that is okay, if that is alright, if that is all right, if it is not too much
    trouble, if it is no trouble, if you would be so kind, if you have a moment, if you have a
    minute, if you have a second, if you have time, if you get a chance, when you get a chance,
    when you get the chance, when you have a chance, when you have a moment, when you get a moment,
    when you have a minute, when you get a minute, when you have a second, when you get a second,
    when you have a sec, when you get a sec, when you can, when you are ready, whenever you are
    ready, whenever you can, when you have time, when ready, at your convenience, at your earliest
    convenience, no rush, no hurry, right now, right away, straight away, at once, immediately,
    asap, as soon as possible, as soon as you can, real quick, for now, possibly, perhaps, maybe,
    really, basically, currently, go ahead and, go ahead, do me a favor and, do me a favour and, do
    me a favor, do me a favour, do us a favour and, quick favor, quick favour, quick one, be a dear
    and, be a pal and, that is all, that is it, and that is it, one at a time, one by one, one
    after another, one after the other, all the way, you know, of course, would be great, would be
    nice, would be lovely, that would be great, that would help, you are a star, you are the
    best"""
)
# What may come before a verb, and makes a request of it.
LEADS = listed(
    """can you, could you, would you, will you, can we, could we, shall we, might you, would you
    mind, do you mind, mind, would you be able to, are you able to, would you be so kind as to,
    would you be kind enough to, be so kind as to, would you be willing to, would you care to, care
    to, do you think you could, do you think you can, think you could, think you can, any chance
    you could, any chance you can, any chance of, is there any chance you could, is there any way
    you could, is it possible to, is it possible for you to, would it be possible to, would it be
    possible for you to, i wonder if you could, i was wondering if you could, i was wondering
    whether you could, i wonder whether you could, i was hoping you could, i was hoping you would,
    i hope you can, i wish you would, i want you to, i need you to, we need you to, i would like
    you to, we would like you to, i would like for you to, i would love you to, i would love for
    you to, i would love it if you, i would like it if you, i would be grateful if you, it would be
    great if you, it would be nice if you, it would help if you, it would be helpful if you, it
    would be lovely if you, i am asking you to, can i ask you to, could i ask you to, may i ask you
    to, can i get you to, could i get you to, could i trouble you to, i want to, i need to, we need
    to, we have to, we should, we must, i would like to, should, you should, you must, you need to,
    you have to, you can, you could, you may, you will, you are to, you will need to, you will want
    to, you ought to, you had better, need you to, want you to, need to, let us, how about, how
    about you, how about we, what about, why not, why do not you, why do not we, will not you, try
    to, try and, try, make sure to, make sure you, make sure that you, be sure to, be sure you,
    remember to, do not forget to, feel free to, proceed to, help me, help me to, help us, go, go
    and, come and, do, time to, it is time to, your task is to, your job is to, the task is to, the
    goal is to, your goal is to, the next step is to, all you have to do is, all you need to do is,
    all i need is for you to, what i want you to do is, what i need you to do is, what i need is
    for you to, you, start by, begin by, finish by, end by, finish up by, keep, keep on, continue,
    continue to, carry on, also, now, only, might i trouble you to, may i trouble you to, can i
    trouble you to, might i ask you to, i should like you to, i would ask you to, i would ask that
    you, i ask that you, i request that you, i must ask you to, i will need you to, i am going to
    need you to, i will have you, i require you to, you are required to, you are requested to, you
    are instructed to, you shall, you might, you have got to, you are going to, you are going to
    want to, you want to, want to, have to, we will, we can, we could, we want to, we are going to,
    is possible you, is possible to, it is possible you, it is possible to, can, could, you able
    to, you mind, you think you could, you think you can, would you like to, do you want to, i
    would appreciate it if you, i would appreciate if you, i would be obliged if you, i would be
    much obliged if you, i should be grateful if you, i would be most grateful if you, i would be
    glad if you, it would be good if you, it would be awesome if you, it would be a big help if
    you, it would be a great help if you, if you could, i was wondering if you would, i wonder if
    you would, i wonder if you might, i wonder whether you might, i do not suppose you could, i
    need that you, i want that you, it is necessary to, is necessary to, the robot should, shall,
    must, operator to, best to, best, better, it is best to, go on and, go on, hurry up and, take
    care to, be careful to, ensure you, ensure that you, see that you, see if you can, mind you,
    attempt to, quick, all that is left is for you to, all that remains is to, what is left is to,
    doing, i was wondering if you might, i was wondering whether you might, i was wondering whether
    you would, i am wondering if you could, let us see if you can, let us see whether you can, let
    us see you, show me you can, show me how you, see whether you can, i want to see you, i would
    like to see you, you would, would you be kind and, would you be so kind and, would you be good
    enough to, would it be too much trouble to, would it be too much to ask you to, is it too much
    to ask you to, would it trouble you to, would it be ok to, would it be okay to, would it be
    alright to, would you be up for, are you up for, fancy, feel like, do you feel like, is there a
    way to, is there any way to, any way you could, any way you can, could someone, can someone,
    would someone, can somebody, could somebody, someone needs to, somebody needs to, someone
    should, somebody should, it is your job to, your mission is to, the plan is to, the idea is to,
    the aim is to, the objective is to, all that is left is to, the only thing left is to, i am
    hoping you can, i am hoping you will, i trust you to, i trust you can, i am counting on you to,
    i bet you can, i dare you to, i beg you to, i urge you to, i suggest you, i suggest, i
    recommend you, you might want to, you may want to, it might be a good idea to, it would be a
    good idea to, it would be good to, it would be nice to, it would be great to, it would help to,
    it would be best to, i am going to ask you to, i would prefer you to, i would rather you, the
    robot must, the robot shall, the arm should, the arm shall, the arm must, the operator shall,
    use your gripper to, use the gripper to, use your arm to, reach over and, reach out and, reach
    in and, lean over and, go over and"""
)
