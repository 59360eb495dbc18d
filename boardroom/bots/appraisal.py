APPRAISAL = ((0.0,),) * 10
